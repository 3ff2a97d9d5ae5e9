"""The tooltips of the controls, by each control's accessible name or text."""

from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from lrviz.core.polynomial import MAX_DEGREE
from lrviz.ui.render.tooltips import as_tooltip

TIPS = {
    "Lessons": "Open a lesson, or make your own",
    "Speed": "How many steps are taken each second. It does not change the result",
    "Compare": "Train several runs at once, with different settings",
    "Export": "Save a figure, an animation, the weights or a table",
    "Timeline": "Drag to go back to any step",
    "Stop presenting": "Leave full screen (Esc)",
    "Cancel": "Stop, and change nothing",
    "Close": "Close this window",
    "Copy details": "Copy a description of the error, for a bug report",
    "Class name": "Type the new name, and press Enter",
    "Optimizer": "The rule by which the weights are updated",
    "Optimizer: Batch GD": "Gradient descent: each step uses the mean gradient of all points",
    "Optimizer: SGD": (
        "Stochastic gradient descent: each step uses one point, so steps are quick but noisy"
    ),
    "Optimizer: Mini-batch": "Gradient descent in which each step uses a small group of points",
    "Optimizer: Momentum": "Gradient descent that keeps a part of its previous step",
    "Optimizer: Adam": "Gradient descent that adapts the size of the step for each weight",
    "Optimizer: Newton": (
        "Newton's method also uses second derivatives, and reaches the exact fit in a few steps"
    ),
    "Order: Shuffled": "Take the points in a new random order in each epoch",
    "Order: In order": "Take the points in the order of the data",
    "Batch size": "The number of points in each step",
    "Learning rate α": (
        "α multiplies the gradient in each step. Too small is slow, and too large overshoots"
    ),
    "Learning rate": "Drag to change the learning rate α",
    "Loss and penalty": "The loss function, penalties, the test set and class weights",
    "Loss: Cross-entropy": "The usual loss: −ln of the probability of the true class",
    "Loss: MSE": "Mean squared error, (ŷ − y)². Through a sigmoid it is not convex",
    "L1 penalty": (
        "Adds this number times the sum of the absolute weights to the loss. "
        "It sets some weights to 0"
    ),
    "L2 penalty": (
        "Adds half this number times the sum of the squared weights to the "
        "loss. It shrinks the weights"
    ),
    "Share held out": "The fraction of the points that is kept for testing, such as 0.25",
    "Class weights: None": "Every case counts equally in the loss",
    "Class weights: Balanced": (
        "Every class counts equally in the loss, so a case of a rare class counts for more"
    ),
    "Features": "Polynomial terms, the bias and standardising",
    "Bias: With a bias": "Learn the bias b, so that the boundary can lie anywhere",
    "Bias: b = 0": "Fix the bias at 0, so that the boundary passes through the origin",
    "Standardise: Auto": "Standardise if a feature is large, small, or far from 0 for its spread",
    "Standardise: On": "Subtract each feature's mean, and divide by its standard deviation",
    "Standardise: Centre": "Only subtract each feature's mean",
    "Standardise: Off": "Train on the features as they are",
    "Starting weights": "The weights at step 0",
    "Start: Zeros": "Start with every weight at 0",
    "Start: Random": "Start with random weights, chosen by the seed",
    "Bias b": "The bias at step 0",
    "Sample": "Generate this sample again with other numbers",
    "Points": "The number of points to generate",
    "Noise": "How widely the generated points are scattered",
    "Sample seed": "Another seed gives other random points",
    "What the panel shows": "Choose the function of z to plot",
    "Threshold": (
        "The model predicts the positive class when its probability is at least this value"
    ),
    "Pages of the manual": "Choose a page",
    "Search the manual": "Press Enter again for the next match",
    "What: Figure": "A picture of one step",
    "What: Animation": "A moving picture of the training",
    "What: Web page": "One file that replays the training in a browser. It contains the data",
    "What: Weights": "The model, as numbers or as code",
    "What: Coefficient table": "Estimates, standard errors and odds ratios",
    "What: Training script": "A Python script that holds the data and repeats this run",
    "What: Loss history": "The loss at each step",
    "What: Points with predictions": "Each point with its score and probabilities",
    "Format: PNG": "An image that any program can show",
    "Format: SVG": "A vector image, which stays sharp and can be edited",
    "Format: PDF": "A vector image, for LaTeX and printing",
    "Format: GIF": "An animation that plays in slides and on web pages",
    "Format: MP4": "A video, which is smaller than a GIF",
    "Format: HTML": "A web page that works offline",
    "Format: JSON": "A text file that lrviz can load again",
    "Format: CSV": "A table for a spreadsheet",
    "Format: NPZ": "Arrays for NumPy",
    "Format: Python": "Python code that needs only NumPy",
    "Format: LaTeX": "Source text for a LaTeX document",
    "Panel": "The panel to draw",
    "Title": "A title across the top of the picture",
    "Plain: no step, rings or notes": "Leave out everything about the training, for a slide",
    "Width": "The width in pixels. Text grows with the picture",
    "Height": "The height in pixels. Text grows with the picture",
    "Frames, at most": "More frames are smoother, and make a larger file",
    "Theme: Light": "Dark text on white",
    "Theme: Dark": "Light text on a dark background",
    "Copy": "Copy the picture to the clipboard",
    "Save…": "Choose a file to write",
    **{
        f"Degree: {n}": f"Use products of up to {n} features as terms"
        for n in range(2, MAX_DEGREE + 1)
    },
    "Preview": "The start of the file that will be written",
    "Sheet": "The sheet of the workbook to read",
    "Encoding": "Choose another if letters with accents look wrong",
    "Label": "The column that holds each row's class",
    "All": "Tick every entry of the list",
    "None": "Clear every tick in the list",
    "Classes": "The values of the label. Each class has its own colour and shape",
    "Positive class, y = 1": "The class whose probability is modelled. Tick several to merge them",
    "Each row is": "Whether a row is one case, a count of cases, or successes out of trials",
    "Count": "The column with the number of cases in each row",
    "Successes": "The column with the number of successes",
    "Trials": "The column with the number of trials",
    "Failures": "The column with the number of failures",
    "Chosen features, in order": "Select a feature to change how it is used",
    "Up": "Move the selected feature earlier",
    "Down": "Move the selected feature later",
    "Interaction with": "Add the product of the selected feature and another",
    "Missing values": "Values, such as 999, that mean missing",
    "The first rows": "The start of the table, as lrviz reads it",
    "Open": "Open the table with these choices",
    "Lesson title": "The name of the lesson",
    "Pages": "Choose the page to edit",
    "Page title": "The heading of this page",
    "Caption": "The text of this page. Formulas go between dollar signs",
    "Formulas, one a line": "Large formulas in LaTeX, without dollar signs",
    "Insert a live value": "Add a number that follows the model, such as the loss",
    "Ask for a prediction": "A question for the students",
    "Part of the page: Formulas": "Formulas beside the caption, and a hint",
    "Part of the page: Question": "A question, and the answer that it takes",
    "Part of the page: Derivation": "Equations that appear one at a time, in place of the panels",
    "Part of the page: Panels": "The plots of this page",
    "Derivation, one equation a line": "Write each line in LaTeX, as: left &= right && reason",
    "The question takes": "How students answer. The next page shows the result",
    **{
        f"Choice {n}": "Plain text of up to 40 characters. Give 2 to 4 choices" for n in range(1, 5)
    },
    "The right choice": "The number of the choice that is right",
    "Or a condition for each choice": "Comparisons of live values, separated by semicolons",
    "The right number, on the next page": "The live value that the answer is compared with",
    "ŷ at the right place, on the next page": "0.5 asks for a point on the usual boundary",
    "Accept an error of up to": "How far an answer may be from the right value",
    "Something to try": "A suggestion that is shown under the caption",
    "Play the training up to this step": "Replay the training from step 0 when the page opens",
    "Move up": "Move this page earlier",
    "Move down": "Move this page later",
    "Remove": "Remove this page",
    "New lesson": "Start another lesson. This draft is kept",
    "Play": "Show the lesson in the window",
    "Degree: 1": "Use the features as they are, for a straight boundary",
}


def add_tooltips(root: QWidget) -> None:
    """Give a tooltip to each control and caption inside `root` that has none of its own."""
    for widget in root.findChildren(QWidget):
        text = widget.text() if isinstance(widget, QAbstractButton | QLabel) else ""
        name = widget.accessibleName() or text
        if not widget.toolTip() and name in TIPS:
            widget.setToolTip(as_tooltip([TIPS[name]]))
