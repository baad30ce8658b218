from fsr_core.cli import main

main()
