"""Invented TikZ figures: clean ones in many styles, and ones made to have a fault."""

PREAMBLE = r"""
\usepackage{tikz,pgfplots}
\usetikzlibrary{arrows.meta,automata,backgrounds,calc,decorations.pathreplacing,fit,matrix,positioning,shapes,shadows,trees}
\newcommand{\pool}{Tide pool}
\tikzset{box/.style={draw, minimum width=2cm, minimum height=8mm}}"""

CLEAN = {
    "flow": r"""\node[box] (a) {\pool}; \node[box, right=of a] (b) {Logger}; \node[box, below=of b] (c) {Data};
\draw[->] (a) -- (b); \draw[-Stealth] (b) -- (c); \draw[->] (c) -| (a);""",
    "edge labels": r"""\node[box] (a) {Sea}; \node[box, right=3cm of a] (b) {Pool};
\draw[->] (a) -- node[above] {floods} node[below] {twice a day} (b);
\draw[->] (b) to[bend left=60] node[fill=white] {drains} (a);""",
    "fitted": r"""\node[box] (a) {Snail}; \node[box, right=of a] (b) {Limpet}; \node[box, below=of a] (c) {Crab};
\node[draw, dashed, fit=(a)(b), label=above:Grazers] (g) {};
\begin{scope}[on background layer] \node[fill=gray!10, rounded corners, fit=(g)(c), inner sep=8mm] {}; \end{scope}""",
    "nested": r"""\node[draw, minimum width=7cm, minimum height=4cm] (o) {};
\node[fill=white] at (o.north) {Shore}; \node[anchor=north west] at (o.north west) {Zone};
\node[draw, minimum width=4cm, minimum height=2cm] (m) at (o) {}; \node[box] at (m) {Pool};""",
    "decision": r"""\node[draw, diamond, aspect=2] (d) {Is it hot?}; \node[box] (y) at (2.6,-1.0) {Shade};
\node[draw, ellipse, left=of d] (n) {Wait};
\draw[->] (d) -| node[pos=.25, above] {yes} (y); \draw[->] (d) -- node[above] {no} (n);""",
    "automaton": r"""\node[state, initial] (p) {$q_0$}; \node[state, accepting, right=2cm of p] (q) {$q_1$};
\path[->, shorten >=2pt] (p) edge[bend left] node[above] {in} (q) (q) edge[bend left] node[below] {out} (p) (q) edge[loop above] node {wait} ();""",
    "tree": r"""\node {Shore} [sibling distance=3cm] child {node {Upper} [sibling distance=14mm] child {node {Dry}} child {node {Wet}}} child {node {Lower}};""",
    "matrix": r"""\matrix (m) [matrix of nodes, nodes={draw, minimum size=1cm, anchor=center}, column sep=-\pgflinewidth, row sep=1cm] {A & B & C \\ D & E & F \\};
\draw[->] (m-1-1) -- (m-2-1); \draw[->] (m-1-3) -- (m-2-3);""",
    "axes": r"""\draw[->] (0,0) node[below left] {0} -- (5,0) node[right] {time}; \draw[->] (0,0) -- (0,3);
\foreach \x in {1,...,4} \draw (\x,0.1) -- (\x,-0.1) node[below] {\x};
\draw[thick] (0,1) sin (1,2) cos (2,1) sin (3,0.5); \draw[->] (3,2) -- (4,2.5);""",
    "network": r"""\foreach \i in {1,2,3} \node[circle, draw, minimum size=7mm] (i\i) at (0,\i) {$x_\i$};
\foreach \j in {1,2} \node[circle, fill=blue!20, minimum size=7mm] (h\j) at (2,\j+.5) {};
\foreach \i in {1,2,3} \foreach \j in {1,2} \draw[->] (i\i) -- (h\j);
\draw[decorate, decoration=brace] (-.6,.6) -- node[left] {inputs} (-.6,3.4);""",
    "layers": r"""\foreach \t [count=\n] in {Rock, Sand, Water} \node[box, outer sep=0pt, fill=white, drop shadow] at (0,\n*8mm) {\t};
\node[draw, rectangle split, rectangle split parts=2, text width=2cm] at (4,1.5) {Pool \nodepart{two} depth and width of the pool};""",
    "diagonal": r"""\begin{scope}[scale=.9, transform shape] \node[circle, draw, minimum size=1cm] (a) {a}; \node[circle, draw, minimum size=1cm] (b) at (.8,.8) {b};
\foreach \x in {3,3.6,4.2} \node[rotate=45] at (\x,0) {long label}; \end{scope}""",
    "venn": r"""\node[circle, draw, minimum size=3cm] {Sea}; \node[circle, draw, minimum size=3cm] at (2.2,0) {Land};
\node at (1.1,0) {Shore};""",
    "junction": r"""\node[box] (a) {In}; \node[box, right=3cm of a] (b) {Out}; \node[box] (c) at (2.5,-2) {Side};
\draw[->] (a) -- (b); \draw[->] (c) -- (2.5,0); \draw[->] (b) -- ++(2,0) node[midway, above] {$y$};
\draw (-1,-3) rectangle node {Drawn by hand} (2,-4);""",
}
#: Each with its rule. The fault is on its last line.
FAULTY = {
    "boxes": ("overlapping-nodes", "\\node[box] (a) {Sea};\n\\node[box] (b) at (1.6,0.3) {Pool};"),
    "labels": ("overlapping-nodes", "\\node {The first label};\n\\node at (1,0) {The second};"),
    "circles": ("overlapping-nodes", "\\node[circle, draw, minimum size=1cm] {a};\n\\node[circle, draw, minimum size=1cm] at (.75,0) {b};"),
    "hidden": ("overlapping-nodes", "\\node[box, minimum size=3cm] (a) {Outer text};\n\\node[draw, fill=white] at (a) {In};"),
    "twice": ("overlapping-nodes", "\\node[box] (a) {Sea};\n\\node[box] (b) {Pool};"),
    "edge label": ("overlapping-nodes", "\\node[box] (a) {Sea}; \\node[box, right=of a] (b) {Pool};\n\\draw[->] (a) -- node[above, pos=1] {floods at noon} (b);"),
    "frame": ("sticks-out", "\\node[draw, minimum width=5cm, minimum height=3cm] (o) {}; \\node[box] at (-1,0) {In};\n\\node[box] at (2,0) {Half out};"),
    "fit": ("sticks-out", "\\node[box] (a) {A}; \\node[box] (b) at (4,-2) {B}; \\node[draw, fit=(a)(b)] {};\n\\node[box] at (4.7,0) {Late};"),
    "hand frame": ("sticks-out", "\\draw (0,0) rectangle (5,3);\n\\node[box] at (4.6,1) {Half out};"),
    "wide": ("sticks-out", "\\node[box] {A}; \\node[box] at (20,0) {B};"),
    "word": ("text-too-long", "\\node[box] at (0,2) {Fine};\n\\node[draw, text width=1cm] {\\mbox{Electroencephalography}};"),
    "hand box": ("text-too-long", "\\draw (0,0) rectangle (1.5,1);\n\\node at (.75,.5) {A label far too long};"),
    "nowhere": ("stranded-arrowhead", "\\node[box] (a) {A}; \\node[box] (b) at (5,0) {B};\n\\draw[->] (a) -- (2.5,0);"),
    "halfway": ("stranded-arrowhead", "\\node[box] (a) {A}; \\node[box] (b) at (3,-2) {B}; \\draw[->] (3,0) -- (b);\n\\draw[->] (a) -- (3,0);"),
}  # fmt: skip


def picture(body):
    return f"\\begin{{tikzpicture}}\n{body}\n\\end{{tikzpicture}}"
