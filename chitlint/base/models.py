"""The models that enrichment uses, by role. Hooks need their names, and never load them."""

from __future__ import annotations

#: ``name@revision`` on the Hugging Face Hub. docs/accuracy.md says how they were chosen.
DEFAULTS = {
    "embedding": "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "paraphrase": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "reranker": "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "nli": "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    "@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    # A folder of Docling's weights. Without one, Docling fetches those that its release names.
    "docling": "",
}
#: The smaller NLI model. Support's weights are fitted with it, so only its inner state is used.
SMALL_NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
