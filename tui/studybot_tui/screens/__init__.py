"""One file a screen. Users' text goes in as `Content` or `Text`, so that it is never markup."""
