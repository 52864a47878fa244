from toposcope.cli import main

raise SystemExit(main())
