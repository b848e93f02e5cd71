"""Pure text algorithms: folding, locating and aligning. Nothing here touches a file."""
