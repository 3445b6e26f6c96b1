from fairseq_ape.cli import main

raise SystemExit(main())
