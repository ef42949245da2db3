"""The one core behind the command line and the web app: a function for each verb."""
