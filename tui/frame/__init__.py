"""What every page is built from: the page itself, its dialogs and its help."""
