from daywise.cli import main

main()
