from chinchon_cli.main import main

main()
