"""Every word and line of arithmetic, written once for the page, the terminal and the exports."""
