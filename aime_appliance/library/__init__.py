"""The library on disk. An item's folder is the truth; everything else can be rebuilt from it."""
