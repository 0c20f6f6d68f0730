"""What LaTeX's commands read as, beyond the accents and symbols that pylatexenc knows."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from studybot.readers.latex.expansion import DISPLAYED_CODE, INLINE_CODE, Expansion
from studybot.readers.left_out import EMBEDDED, PICTURE, STRUCK_OUT, LeftOut
from studybot.text.notation import fraction, script

_LAYOUT = """addlinespace appendix arraybackslash bf bfseries bigskip boldmath centering clearpage
    cleardoublepage displaystyle em endfirsthead endfoot endhead endlastfoot footnotemark footnotesize
    frontmatter hline huge Huge indent it itshape large Large LARGE listoffigures listoftables mainmatter
    makeatletter makeatother maketitle medskip newpage noindent nolinebreak nopagebreak normalfont
    normalsize onslide pagebreak printbibliography printindex protect qed qedhere raggedleft raggedright
    relax rm rmfamily sc scriptsize scshape sf sffamily sloppy small smallskip tableofcontents tiny
    titlepage today tt ttfamily vfill xspace linewidth textwidth columnwidth pause toprule midrule
    bottomrule"""
# Their last argument is left to be read as a group, since it may hold paragraphs or a table.
_WRAPPERS = """action alert centerline emph fbox hl invisible mbox shortstack structure text textbf textit
    textmd textnormal textrm textsc textsf textsl texttt textup uline underline added"""
# Each command's arguments, as pylatexenc spells them, and its reading, where {2} is the second argument.
_COMMANDS = {
    **dict.fromkeys((*_LAYOUT.split(), *_WRAPPERS.split()), ("", "")),
    **dict.fromkeys(("hfill", "newline", "linebreak", "and", "only", "uncover", "visible"), ("", " ")),
    **dict.fromkeys(("toprule", "midrule", "bottomrule", "pause", "tableofcontents", "makecell"), ("[", " ")),
    **dict.fromkeys(
        ("cite", "citep", "citealp", "parencite", "autocite", "footcite", "nocite"), ("*[[{", "")
    ),
    **dict.fromkeys(("citet", "textcite", "citeauthor"), ("*[[{", "{4}")),
    **dict.fromkeys(("ref", "eqref", "cref", "Cref", "autoref", "pageref"), ("{", "({1})")),
    **dict.fromkeys(("label", "bibliography", "bibliographystyle", "pagestyle", "thispagestyle"), ("{", "")),
    **dict.fromkeys(("cline", "thanks", "phantom", "noalign", "theoremstyle", "graphicspath"), ("{", "")),
    **dict.fromkeys(("title", "subtitle", "author", "date", "institute", "index", "glossary"), ("[{", "")),
    **dict.fromkeys(("usepackage", "documentclass", "usetheme", "captionsetup", "column"), ("[{", "")),
    **dict.fromkeys(("color", "textcolor", "colorbox", "rowcolor", "cellcolor", "scalebox"), ("[{", "")),
    **dict.fromkeys(("parbox", "raisebox", "rotatebox", "adjustbox", "hypertarget", "hyperlink"), ("[{", "")),
    **dict.fromkeys(("setlength", "addtolength", "setcounter", "addtocounter", "resizebox"), ("*{{", "")),
    **dict.fromkeys(("vspace", "hspace"), ("*{", " ")),
    **dict.fromkeys(("paragraph", "subparagraph"), ("*[{", "{3} ")),
    **dict.fromkeys(("footnote", "footnotetext", "marginpar", "sidenote"), ("[{", " ({2})")),
    **dict.fromkeys(("caption", "frametitle", "framesubtitle", "note"), ("*[{", "{3}")),
    **dict.fromkeys(("gls", "Gls", "keywords", "ce"), ("{", "{1}")),
    **dict.fromkeys(("question", "choice", "CorrectChoice", "subpart"), ("[", "")),
    "addcontentsline": ("{{{", ""),
    "alt": ("{{", "{1} / {2}"),
    "enquote": ("*{", "“{2}”"),
    "hyperref": ("[", ""),
    "multicolumn": ("{{{", "{3}"),
    "multirow": ("[{[{[{", "{6}"),
    "newtheorem": ("*{[{[", ""),
    "rule": ("[{{", ""),
    "LaTeX": ("", "LaTeX"),
    "TeX": ("", "TeX"),
    DISPLAYED_CODE: ("{", ""),
}
# These are counted in the file's warning, with what is read in their place.
_REMOVALS = {
    **dict.fromkeys(("sout", "st", "xout", "cancel", "deleted"), ("[{", "", STRUCK_OUT)),
    "replaced": ("[{{", "{2}", STRUCK_OUT),
    "includegraphics": ("*[{", "", PICTURE),
    **dict.fromkeys(("lstinputlisting", "includepdf", "verbatiminput"), ("[{", "", EMBEDDED)),
    "inputminted": ("[{{", "", EMBEDDED),
    "todo": ("[{", "", "comment"),
}
_ENVIRONMENTS = {
    **dict.fromkeys(
        ("minipage", "longtable", "tabular", "column", "subfigure", "subtable", "multicols"), "[{"
    ),
    **dict.fromkeys(("frame", "columns", "itemize", "enumerate", "description"), "["),
    **dict.fromkeys(("block", "alertblock", "exampleblock"), "{"),
    **dict.fromkeys(("wrapfigure", "wraptable", "tabulary"), "[{{"),
}
_PARTIAL_RULE = re.compile(r"\\cmidrule(?:\[[^\]]{0,20}\])?(?:\([^)]{0,20}\))?\{[\d -]{1,9}\}")


def parse(expansion: Expansion) -> list[Any]:
    from pylatexenc import latexwalker, macrospec

    arguments = {name: spec[0] for name, spec in (*_COMMANDS.items(), *_REMOVALS.items())}
    arguments |= dict.fromkeys((INLINE_CODE, "textsuperscript", "textsubscript"), "{") | {"sfrac": "{{"}
    grammar = latexwalker.get_default_latex_context_db()
    grammar.add_context_category(
        "studybot",
        macros=[macrospec.MacroSpec(*spec) for spec in arguments.items()],
        environments=[macrospec.EnvironmentSpec(*spec) for spec in _ENVIRONMENTS.items()],
        prepend=True,
    )
    # The library can't parse its round brackets. Spaces keep the offsets.
    text = _PARTIAL_RULE.sub(lambda rule: " " * len(rule[0]), expansion.text)
    return list(latexwalker.LatexWalker(text, grammar, tolerant_parsing=True).get_latex_nodes()[0])


def arguments_of(node: Any) -> list[Any]:
    """None stands for an optional one that is absent."""
    return list(node.nodeargd.argnlist) if getattr(node, "nodeargd", None) else []


def text_reader(expansion: Expansion, left_out: LeftOut) -> Callable[[list[Any]], str]:
    """Gives a function from nodes to their text, in which maths and unknown commands stay as written."""
    from pylatexenc import latex2text

    readings = latex2text.get_default_latex_context_db()
    converter = latex2text.LatexNodes2Text(readings, math_mode="verbatim", strict_latex_spaces=True)
    known_reading, environment_reading = converter.macro_node_to_text, converter.environment_node_to_text

    def text(nodes: list[Any]) -> str:
        return "".join(converter.node_to_text(node) or "" for node in nodes if node is not None)

    def command_text(node: Any) -> str:
        name, arguments = node.macroname, arguments_of(node)
        if name in _REMOVALS:
            left_out[_REMOVALS[name][2]] += 1
        if spec := _COMMANDS.get(name) or _REMOVALS.get(name):
            reading = re.sub(r"\{(\d)\}", lambda at: text(arguments[int(at[1]) - 1 : int(at[1])]), spec[1])
            return reading + str(node.macro_post_space) * (not arguments)
        if name == INLINE_CODE:
            return expansion.code[int(text(arguments))]
        if name in ("textsuperscript", "textsubscript"):
            body = text(arguments)
            return body if body in ("st", "nd", "rd", "th") else script("^" if "super" in name else "_", body)
        if name in ("frac", "nicefrac", "sfrac"):
            return f" {fraction(text(arguments[:1]), text(arguments[1:])).text}"
        if name == "ensuremath":
            return f"${''.join(one.latex_verbatim() for one in arguments)[1:-1]}$"
        if readings.get_macro_spec(name) is not None or not name.isalpha():
            with suppress(LookupError):  # it lacks an argument
                return str(known_reading(node))
        left_out["unknown command"] += 1
        return str(node.latex_verbatim())

    def environment_text(node: Any) -> str:
        is_known = readings.get_environment_spec(node.environmentname) is not None
        return str(environment_reading(node)) if is_known else f" {text(node.nodelist)} "

    # The library drops what it doesn't know, with no hook but these methods.
    converter.macro_node_to_text, converter.environment_node_to_text = command_text, environment_text
    return text
