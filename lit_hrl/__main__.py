"""`python -m lit_hrl` is `lit-hrl`."""

from lit_hrl.cli.main import main

main()
