"""Every kind of thing that a saved model holds: its stored name, and its stored keys.

The names and keys are a promise to users' files. A renamed attribute keeps its key, as
`key=attribute`. One that has no bearing on a prediction may be left out, as `-attribute`.
Any other change takes a new version in the name, a new format and an upgrade.
"""

from corpusmill.config.sections import Documents, LabelSheets
from corpusmill.corpus.parsing import Parsing
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.features.blocks.neighbours import Neighbourhood
from corpusmill.features.extraction import BlockSettings, Extraction
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.graph import Graph, Placement
from corpusmill.features.terms import TermCounts
from corpusmill.features.transforms.categories import OneHot
from corpusmill.features.transforms.encodings import Encodings
from corpusmill.features.transforms.numbers import Binned, Scaled
from corpusmill.features.transforms.unchanged import Dimensions, WholeTexts
from corpusmill.features.transforms.votes import Voters
from corpusmill.features.transforms.weighting import Weights
from corpusmill.models.fitting import Coding, Fitted, Member
from corpusmill.models.predictions import OutputModel
from corpusmill.models.predictors import (
    Constant,
    EachLabel,
    FineTuned,
    Kernel,
    Linear,
    Neighbours,
    Relational,
    Trees,
)
from corpusmill.models.saved.model import Inputs, Model, SavedModel
from corpusmill.models.stacking.blending import Blend, LabelBlend
from corpusmill.models.stacking.combiner import Combiner
from corpusmill.preprocessing.balance import Balance
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.preprocessing.reduction import Reduction
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.task import Preparation
from corpusmill.targets.calibration import Probabilities, Ranges, Sigmoids, Uncalibrated
from corpusmill.targets.decisions import AtLeast, CutPoints, HighestScore, Thresholds
from corpusmill.targets.target import Target

COMPONENTS: dict[str, tuple[type, str]] = {
    "saved_model.v1": (SavedModel, "target name inputs vocabularies model around unlinked"),
    "target.v1": (Target, "name kind metric classes"),
    # What a new document goes through.
    "inputs.v2": (Inputs, "extraction documents sheets columns url_column averaging languages"),
    "documents.v2": (
        Documents,
        "path id_column text_column keep drop combine_by encoding name_pattern "
        "-worksheet -content -drop_pattern -passages",
    ),
    "label_sheets.v2": (
        LabelSheets,
        "path id_column coder_column sampling decimal dates encoding -coder_columns -worksheet",
    ),
    "extraction.v1": (Extraction, "parsing blocks"),
    "parsing.v2": (Parsing, "keep drop reads_links is_main_only drop_patterns encoding text_field"),
    # Each block has a version of its own, and owns the keys of its values.
    "block.v2": (BlockSettings, "name version values passages"),
    # From raw features to a matrix.
    "preparation.v1": (Preparation, "scaling kept balance reduction"),
    "scaling.v1": (Scaling, "transforms"),
    "encodings.v1": (Encodings, "features"),
    "scaled.v1": (Scaled, "fill marks_missing log centre spread"),
    "binned.v1": (Binned, "edges marks_missing"),
    "one_hot.v1": (OneHot, "levels"),
    "weights.v1": (Weights, "weighting columns idf"),
    "voters.v1": (Voters, "ids answers answer_names relation"),
    "dimensions.v1": (Dimensions, "used"),
    "texts.v1": (WholeTexts, ""),
    "balance.v1": (Balance, "factors centred centres"),
    "reduction.v1": (Reduction, "loadings offsets"),
    # From a matrix to scores.
    "model.v1": (Model, "members combiner reader=output_model"),
    "member.v1": (Member, "name preparation fitted"),
    "fitted.v1": (Fitted, "predictor coding"),
    "coding.v1": (Coding, "present width transform largest"),
    "constant.v1": (Constant, "values"),
    "linear.v1": (Linear, "weights intercepts of_presence"),
    "trees.v1": (Trees, "roots features thresholds children values sizes"),
    "neighbours.v1": (Neighbours, "training answers count value_weight"),
    "each_label.v1": (EachLabel, "predictors"),
    "kernel.v1": (Kernel, "centre landmarks weights intercepts sharpness"),
    "fine_tuned.v1": (FineTuned, "encoder layers weights intercepts of_labels"),
    "encoder.v1": (
        EncoderSettings,
        "model revision network digest pooling prefix length max_tokens",
    ),
    "relational.v1": (Relational, "ids answers relation"),
    "combiner.v1": (Combiner, "coding blend trees scaling tree_share"),
    "blend.v1": (Blend, "weights intercepts shares"),
    "label_blend.v1": (LabelBlend, "weights intercepts sigmoids shares"),
    # From scores to predictions.
    "output_model.v1": (OutputModel, "decision calibration"),
    "highest.v1": (HighestScore, "offsets"),
    "cuts.v1": (CutPoints, "cuts"),
    "at_least.v1": (AtLeast, "floor"),
    "thresholds.v1": (Thresholds, "thresholds at_least_one"),
    "sigmoids.v1": (Sigmoids, "centres spreads slopes biases"),
    "probabilities.v1": (Probabilities, "slope biases"),
    "uncalibrated.v1": (Uncalibrated, ""),
    "ranges.v1": (Ranges, "edges offsets"),
    # The documents that nearest neighbours and networks carry.
    "matrix.v1": (Matrix, "values widths placement texts"),
    "placement.v1": (Placement, "graph nodes"),
    "graph.v1": (Graph, "ids links"),
    "neighbourhood.v1": (Neighbourhood, "graph lent urls"),
    "feature_set.v1": (
        FeatureSet,
        "ids values terms placement vectors texts -passages -n_passages",
    ),
    "term_counts.v1": (TermCounts, "vocabulary counts lengths"),
}
