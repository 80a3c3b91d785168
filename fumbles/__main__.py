from fumbles.cli import main

main()
