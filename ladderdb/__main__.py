from ladderdb._cli.main import main

raise SystemExit(main())
