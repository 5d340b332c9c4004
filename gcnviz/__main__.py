from gcnviz.cli import main

main()
