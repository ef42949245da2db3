"""The pages for people. Each shows a workflow's result through the shared renderings."""
