from spliceql.cli import main

main()
