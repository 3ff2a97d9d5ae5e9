"""The notations and the languages: the catalogues, and what panels, lessons and exports show."""

import ast
import re
import runpy
from itertools import product
from pathlib import Path
from string import Formatter

import pytest
from pypdf import PdfReader

import lrviz
from lrviz.cli.main import main
from lrviz.core.locale import LANGUAGES, Locale, _, current_locale, ngettext, using
from lrviz.core.notation import NOTATIONS
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.figures.text import family_with
from lrviz.lessons import catalogue
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import as_string, formula, spoken
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.text.formulas import LIVE, missing_characters, typeset
from lrviz.scenes.text.glossary import meanings
from lrviz.scenes.text.widths import ems, wrapped
from lrviz.scenes.view_state import SIGMOID_MODES, ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings
from tests.cases import blobs, dataset_of

ROOT = Path(__file__).parent.parent
TOOL = runpy.run_path(str(ROOT / "packaging" / "update_languages.py"))
TRANSLATED = sorted(LANGUAGES.keys() - {"en"})
# The symbols of the first notation that the others replace.
OLD = {"theta": "[𝑤𝐰𝑊𝑏𝐛ŷ]|𝑦\u0302|(?<![A-Za-zÀ-ɏ’'])d?[wb](?![A-Za-zÀ-ɏ])"}
OLD["beta"] = OLD["theta"] + "|[𝛼α]|(?<![A-Za-zÀ-ɏ’'])m(?![A-Za-zÀ-ɏ\u0302]| hat)"


@pytest.fixture(scope="module")
def messages():
    return {message.id for message in TOOL["extracted"]() if message.id}


def placeholders(message):
    return {part[1:] for part in Formatter().parse(message) if part[1] is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_is_current_and_complete(language, messages):
    found = [message for message in TOOL["catalogue"](language) if message.id]
    assert {each.id for each in found} == messages, "Run packaging/update_languages.py."
    for each in found:
        english = each.id if each.pluralizable else (each.id,)
        forms = each.string if each.pluralizable else (each.string,)
        assert all(forms) and not each.fuzzy, english
        assert placeholders(forms[-1]) == placeholders(english[-1]), english
        for form in forms:
            assert placeholders(english[0]) <= placeholders(form) <= placeholders(english[-1])
            symbols = [set(re.findall(OLD["beta"], x)) for x in (form, english[-1])]
            assert symbols[0] == symbols[1], english
        # The notation would rename such a placeholder.
        assert not re.search(r"\{[wbm]\b", english[-1])


def test_no_function_uses_the_name_of_gettext_for_something_else():
    for path in (ROOT / "lrviz").rglob("*.py"):
        for function in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(function, ast.FunctionDef) and re.search(r"\b_\(", ast.unparse(function)):
                assert "_" not in assigned_names(function), f"{path}:{function.lineno}"


def assigned_names(function):
    statements = (x for x in ast.walk(function) if isinstance(x, ast.Assign | ast.For))
    targets = (t for x in statements for t in getattr(x, "targets", None) or [x.target])
    names = {x.id for target in targets for x in ast.walk(target) if isinstance(x, ast.Name)}
    return names | {each.arg for each in function.args.args}


def test_plurals_follow_the_language():
    def points(language, count):
        with using(Locale(language=language)):
            return ngettext("{count:,} point", "{count:,} points", count).format(count=count)

    assert [points("de", n) for n in (0, 1, 2)] == ["0 Punkte", "1 Punkt", "2 Punkte"]
    assert [points("zh", 1), points("en", 1)] == ["1 个点", "1 point"]
    assert current_locale() == Locale()


def test_chinese_is_wrapped_with_no_spaces_to_break_at():
    with using(Locale(language="zh")):
        sentence = _("This plot needs two classes and one numeric feature, with degree 1.")
    lines = wrapped(sentence, 8)
    assert max(map(ems, lines)) <= 8 and not any(line[0] in "，。" for line in lines)
    assert "".join(lines).replace(" ", "") == sentence.replace(" ", "")


@pytest.mark.parametrize(
    ("method", "source", "expected"),
    [
        ("in_math", "𝑤_{𝑘𝑗} 𝐰_{𝑘}^{T} 𝑏_{𝑘} 𝑏", "𝛽_{𝑘𝑗} 𝜷_{𝑘}^{T} 𝛽_{𝑘0} 𝛽_{0}"),
        ("in_math", "𝛼𝑚\u0302 𝑚 𝑛 𝑦\u0302_{𝑘} 𝑦", "𝜂𝑚\u0302 𝑛 𝑑 𝑝\u0302_{𝑘} 𝑦"),
        ("in_words", "w₁, wᵀx, b, m, n, I'm, Ne&w, 含b", "β₁, βᵀx, β₀, n, n, I'm, Ne&w, 含β₀"),
        ("in_latex", r"e^b b_k b^2", r"e^{\beta_{0}} {\beta}_{k0} {\beta}_{0}^2"),
        ("in_latex", r"\hat y_i^2 \hat{y} m n", r"{\hat{p}}_{i}^2 {\hat{p}} {n} {d}"),
        ("in_latex", r"\mathrm{mean} [[w1]] \text{no b}", r"\mathrm{mean} [[w1]] \text{no β₀}"),
        ("in_latex", r"\sum_m x_{m} \max_w", r"\sum_{n} x_{{n}} \max_{\beta}"),
        ("in_code", "w, b = w - dw, db * bias", "beta, beta0 = beta - dbeta, dbeta0 * bias"),
    ],
)
def test_symbols_are_rewritten_with_their_subscripts(method, source, expected):
    assert getattr(NOTATIONS["beta"], method)(source) == expected


def test_screen_readers_and_tooltips_follow_the_notation():
    with using(Locale("beta")):
        text = formula("𝑦\u0302 = 𝜎(𝑤_{1} + 𝑏_{𝑘}),  𝛼")
        lines = meanings(text)
    assert spoken(text) == "p hat = σ(β1 + βk0), η"
    assert [line.partition(":")[0] for line in lines] == ["𝑝\u0302", "σ", "β", "β₀", "η"]
    assert not re.search(OLD["beta"], " ".join(lines))


def frame_of(classes, features, *settings):
    X, y = blobs(classes)
    experiment = Experiment.start(dataset_of(X[:, :features], y), settings)
    for _step in range(3):
        experiment.advance()
    return take_frame(*experiment.runs)


@pytest.fixture(scope="module")
def views():
    """Frames that every locale shares, so that a cache that kept another's words would show."""
    plain = [frame_of(*shape, Settings(init="random")) for shape in ((2, 1), (2, 2), (3, 2))]
    others = [
        frame_of(3, 2, Settings(model="ovr", loss="mse", l2=0.1, holdout=0.3, degree=2)),
        frame_of(2, 2, Settings(bias=False), Settings(bias=False, learning_rate=1)),
    ]
    state = ViewState(overlays=("perceptron", "svm"))
    steps = [frame_of(2, 2, Settings(optimizer=name)) for name in OPTIMIZERS]
    return [
        *product(PANELS, plain + others, [state]),
        *product(["sigmoid"], plain, [ViewState(sigmoid_mode=mode) for mode in SIGMOID_MODES]),
        *product(["step"], steps, [state]),
    ]


def words_of(name, frame, state):
    scene = PANELS[name].scene(PanelInput.of(frame, state), 900, 700, LIGHT)
    lines = [x for item in scene.items.values() if isinstance(item, Label) for x in item.lines]
    lines += [scene.headline, *(x.title for x in scene.axes or ()), *(x.text for x in scene.legend)]
    titles = scene.title, scene.y_title, *(series.title for series in scene.series)
    return [*map(as_string, lines), *titles, PANELS[name].description(frame, state, scene)]


@pytest.mark.parametrize("locale", [Locale("theta", "de"), Locale("beta", "es"), Locale("beta")])
def test_no_panel_mixes_two_notations(locale, views):
    before = [words_of(*view) for view in views]
    with using(locale):
        text = "\n".join(line for view in views for line in words_of(*view))
    assert NOTATIONS[locale.notation].bias.upright in text
    assert re.findall(f".*(?:{OLD[locale.notation]}).*", text) == []
    assert [words_of(*view) for view in views] == before


def test_a_formula_leaves_chinese_to_another_font():
    assert [span.style for span in formula("𝑧 = 几率 + 1")] == ["math", "plain", "math"]


def test_no_panel_keeps_english_words(views):
    with using(Locale(language="zh")):
        # The penalty path has an error message for one of these runs, and messages stay English.
        shown = (view for view in views if view[0] != "code" and view[1].settings.loss != "mse")
        lines = [line for view in shown for line in words_of(*view)]
    mathematics = {"exp", "softmax", "soft", "max", "hat", "float", "Sigmoid", "Brier", "wkj"}
    names = {word for view in views for name in view[1].dataset.classes for word in name.split()}
    assert set(re.findall(r"\b[A-Za-z][a-z]{2,}", " ".join(lines))) - mathematics - names == set()


def texts_of(page):
    """Return a page's formulas, and its words."""
    lines = [line.partition("&&") for line in page.derivation]
    texts = [page.title, page.caption.text, page.caption.question, page.hint]
    texts += [*(line[2] for line in lines), *getattr(page.answer, "choices", ())]
    formulas = [*page.caption.formulas, *(line[0].replace("&", "") for line in lines)]
    formulas += [found for text in texts for found in re.findall(r"\$([^$]+)\$", text)]
    return formulas, [LIVE.sub("", re.sub(r"\$[^$]+\$", "", text)) for text in texts]


@pytest.mark.parametrize("notation", OLD)
@pytest.mark.parametrize("name", catalogue.NAMES)
def test_a_built_in_lesson_has_one_notation_and_is_typeset(name, notation):
    standard = catalogue.built_in(name)
    with using(Locale(notation)):
        lesson = catalogue.built_in(name)
    assert catalogue.name_of(lesson) == catalogue.name_of(standard) == name
    for page, source in zip(lesson.pages, standard.pages, strict=True):
        (formulas, words), sources = texts_of(page), texts_of(source)[0]
        assert not re.search(OLD[notation], " ".join(words))
        for latex in set(formulas) - set(sources):
            typeset(latex, lambda *_: "0.5")
            assert not missing_characters(latex)
        not_letters = r"\[\[.*?\]\]|\\text\{.*?\}|\\(?!alpha|hat)[A-Za-z]+"
        old = r"[wWb]|\\hat ?\{?y" + (r"|\\alpha|m" if notation == "beta" else "")
        assert not re.search(old, re.sub(not_letters, "", " ".join(formulas)))
        # A source with a symbol of another notation would give it two meanings.
        assert not re.search(r"\\(?:theta|beta|eta)\b|\bh\b|\\hat ?\{?p", " ".join(sources))


@pytest.fixture(scope="module")
def run():
    X, y = blobs(3)
    data = lrviz.Dataset(X, [("b", "w", "loss")[k] for k in y], feature_names=["m", "step"])
    return lrviz.train(data, steps=5, bias=False, model="ovr")


def test_users_names_stay(run, tmp_path):
    run.export(tmp_path / "a.svg", "coefficients", notation="beta", language="de")
    text = (tmp_path / "a.svg").read_text("utf-8")
    for words in ("Für b gegen", "Für loss gegen", ">m<", ">step<", "β₀ fest auf 0"):
        assert words in text


@pytest.mark.parametrize(
    ("suffix", "panel"),
    [(".json", None), (".py", None), (".py", "code"), (".csv", "data"), (".csv", "coefficients")],
)
def test_files_for_programs_are_the_same_in_every_locale(run, suffix, panel, tmp_path):
    usual, other = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    run.export(usual, panel)
    run.export(other, panel, notation="theta", language="zh")
    assert usual.read_bytes() == other.read_bytes()


def test_latex_follows_the_flags(run, tmp_path):
    run.save(document := tmp_path / "a.lrviz")
    flags = "--notation", "theta", "--language", "es"
    assert main(["export", str(document), "-o", str(tmp_path / "a.tex"), *flags]) == 0
    text = (tmp_path / "a.tex").read_text("utf-8")
    assert "{h}_{k} &=" in text and r"\theta" in text and "fijo en 0" in text


@pytest.mark.skipif(not family_with("中"), reason="No font has Chinese.")
def test_a_pdf_has_chinese_text(run, tmp_path):
    run.export(tmp_path / "a.pdf", "loss", language="zh")
    assert "损失" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()


@pytest.mark.parametrize("options", [{"notation": "phi"}, {"language": "fr"}, {"language": 1}])
def test_an_unknown_name_is_refused(run, options):
    for function in (lrviz.figure, lrviz.show):
        with pytest.raises(lrviz.LrvizError, match="must be one of"):
            function(run, **options)
