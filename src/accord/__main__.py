import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # The working folder, which `python -m` adds and `accord` does not.

    from accord.cli.main import main

    main()
