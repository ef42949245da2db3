from outburst.cli import main

main()
