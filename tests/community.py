"""A simulated community: read counts of taxa, their taxonomy, and a disease that some explain."""

import numpy as np
import pandas as pd


def lineage(taxon):
    genus = taxon // 2
    return f"k__Bacteria; p__P{genus // 6}; c__; o__; f__F{genus // 2}; g__G{genus}; s__"


def community(rows=120, taxa=40, effect=1.5, seed=0):
    """Samples × taxa, and the samples' metadata. Taxa 0 and 1 raise the risk; 2 and 3 lower it."""
    rng = np.random.default_rng(seed)
    logs = rng.normal(np.linspace(2, -5, taxa), 1.5, (rows, taxa))
    shares = np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)
    reads = rng.multinomial(rng.integers(3000, 20000, rows), shares)
    names = pd.Index([f"S{i}" for i in range(rows)], name="sample")
    counts = pd.DataFrame(reads, names, [f"ASV{i}" for i in range(taxa)])
    signal = logs[:, :4] @ [0.5, 0.5, -0.5, -0.5]
    ill = rng.logistic(size=rows) < effect * (signal - signal.mean())
    facts = {"status": np.where(ill, "ill", "healthy"), "age": rng.integers(20, 70, rows)}
    return counts, pd.DataFrame(facts, names)


def taxa_in_rows(counts):
    """As text, with a last column of taxonomy strings."""
    turned = counts.T.assign(taxonomy=[lineage(i) for i in range(counts.shape[1])])
    return turned.to_csv(sep="\t", index_label="taxon")
