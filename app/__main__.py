from nucleate.cli.main import main

main()
