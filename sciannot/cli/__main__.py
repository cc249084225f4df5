from sciannot.cli import main

main(prog_name="sciannot")
