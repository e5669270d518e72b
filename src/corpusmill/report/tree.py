"""Draws a decision tree from left to right."""

from itertools import count

from matplotlib.axes import Axes

from corpusmill.analysis.tree_outline import Node
from corpusmill.report.canvas import GREY, draw, short
from corpusmill.report.parts import Figure
from corpusmill.report.phrasing import number


def _leaves(node: Node) -> int:
    return sum(map(_leaves, node.branches)) or 1


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, node.branches), default=0)


def _text(node: Node) -> str:
    if node.question:
        return f"{short(node.question, 30)}\n{node.size:,} documents"
    answer = short(node.answer, 20) if isinstance(node.answer, str) else number(node.answer)
    return f"{answer}\n" + (
        f"{node.share:.0%} of {node.size:,}" if node.share else f"mean of {node.size:,}"
    )


def draw_tree(name: str, root: Node, *, is_model: bool) -> Figure:
    def paint(axes: Axes) -> None:
        lines = count()

        def place(node: Node, depth: int) -> float:
            heights = [place(branch, depth + 1) for branch in node.branches]
            height = sum(heights) / len(heights) if heights else next(lines)
            for answer, end in zip(("no", "yes"), heights, strict=False):
                axes.plot([depth, depth, depth + 1], [height, end, end], color=GREY, linewidth=0.8)
                axes.text(depth + 0.5, end - 0.04, answer, ha="center", color=GREY, fontsize=8)
            box = {"boxstyle": "round", "fc": "white" if heights else "#dcedf8", "ec": GREY}
            axes.text(depth, height, _text(node), ha="center", va="center", fontsize=8, bbox=box)
            return height

        place(root, 0)
        axes.set(xlim=(-0.5, _depth(root) - 0.5), ylim=(_leaves(root) - 0.4, -0.6))
        axes.axis("off")

    caption = (
        "The top of the decision tree."
        if is_model
        else "A small decision tree, grown on the training documents to be read. It is not one "
        "of the models."
    )
    return draw(name, caption, paint, (2.2 * _depth(root), 0.3 + 0.55 * _leaves(root)))
