from rtefw.cli import main

main()
