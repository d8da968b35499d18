// An index for each locale, which is that locale's own.

public use ChapelDistribution;
public import ChapelBlocks.privateDist;

const PrivateSpace = LocaleSpace dmapped new privateDist();
