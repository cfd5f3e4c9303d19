#!/usr/bin/env python
from aviation_eval.cli import main

if __name__ == "__main__":
    main()
