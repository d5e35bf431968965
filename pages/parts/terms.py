"""Every term that the app uses, defined once for the glossary and for the lessons' help."""

from typing import NamedTuple


class Term(NamedTuple):
    definition: str
    chinese: str = ""


TERMS = {
    "A/A test": Term("A test whose arms get the same thing, so that every win is a false alarm."),
    "A/A audit": Term(
        "Dealing the same users to the arms at random, many times, to count how often an "
        "analysis raises a false alarm."
    ),
    "alpha (α)": Term(
        "The share of tests with no real effect that you allow to raise a false alarm, usually 5%."
    ),
    "alpha spending": Term(
        "Treating α as a budget, with a rule for how much may be used by each point of the test.",
        "α 消耗",
    ),
    "always-valid p-value": Term(
        "A p-value that may be read at every moment: with no real effect, the chance that it "
        "ever falls below α is at most α. Ours is the mixture sequential probability ratio test "
        "(mSPRT).",
        "始终有效的 p 值",
    ),
    "arm": Term(
        "One of a test's groups. The control, A, keeps things as they are; a treatment, B, gets "
        "the change."
    ),
    "balance check": Term(
        "A test of whether the arms differ in a covariate by more than a coin would allow. A "
        "pass does not prove that the covariate came before the test."
    ),
    "baseline": Term("The metric's mean without the change."),
    "Bayesian": Term(
        "Treating the effect as uncertain, and updating a prior with the data to get "
        "probabilities about it.",
        "贝叶斯",
    ),
    "beta prior": Term(
        "A prior for a rate, written as made-up conversions and non-conversions. Beta(1, 1) is "
        "flat, and Beta(½, ½) is Jeffreys's."
    ),
    "bias": Term("How far an analysis lands from the truth on average. More users do not cure it."),
    "cap": Term(
        "Cutting values above a percentile down to it, also called winsorising. P99 is the 99th "
        "percentile. It lowers the noise, and ignores any effect above the cap."
    ),
    "chance that B is better": Term(
        "The share of the posterior in which B beats A, by any amount. It depends on the prior."
    ),
    "confidence interval": Term(
        "A range made by a method that catches the true effect in 95% of tests."
    ),
    "conversion": Term(
        "The share of users who did the thing at least once. In checkout_v2, who ordered."
    ),
    "correlation (rho, ρ)": Term(
        "How closely two numbers follow a straight line, from −1 to 1. At 0 there is no such line.",
        "相关系数",
    ),
    "covariate": Term(
        "Something known about each user before they were assigned, used to predict their outcome.",
        "协变量",
    ),
    "coverage": Term(
        "The share of reruns whose interval holds the truth. An honest 95% interval covers 95%."
    ),
    "credible interval": Term(
        "The range that holds the true effect with 95% probability, given the prior and the data.",
        "可信区间",
    ),
    "cross-fitting": Term(
        "Splitting users into folds, and predicting each fold with a model trained on the "
        "others, so that no user's outcome shapes their own prediction."
    ),
    "CUPAC": Term(
        "Control Using Predictions As Covariate: CUPED whose covariate is a model's prediction, "
        "trained on earlier data or, as here, cross-fitted."
    ),
    "CUPED": Term(
        "Controlled-experiment Using Pre-Experiment Data: subtract the part of each outcome that "
        "the user's past predicts, then compare the arms.",
        "CUPED（利用实验前数据的方差缩减）",
    ),
    "delta method": Term(
        "Finding the noise of a ratio from the noise of its parts, by treating it as a straight "
        "line near their means."
    ),
    "drift": Term(
        "The z that a test expects at its planned end: the true effect over the final standard "
        "error."
    ),
    "expected loss": Term(
        "What a choice gives up, averaged over the posterior, with zero wherever it is the right "
        "choice.",
        "期望损失",
    ),
    "false alarm": Term(
        "Declaring a difference, in either direction, when there is none. One in B's favour is a "
        "false win."
    ),
    "Fisher's exact test": Term(
        "A test for two rates that counts the possible tables, so it holds when events are few."
    ),
    "fixed horizon": Term("A test that is read once, at an end chosen beforehand."),
    "guardrail": Term("A metric that must not get worse, such as errors or refunds."),
    "head start": Term("A chance gap between the arms that was there before the test began."),
    "holdout": Term(
        "Users kept on the old version after a launch, to measure the effect again on fresh data."
    ),
    "Holm's correction": Term(
        "Raising the p-values of several comparisons so that the chance of any false alarm among "
        "them stays at α."
    ),
    "information fraction": Term(
        "How precise the estimate is so far, as a share of its planned final precision. Often "
        "users so far over planned users.",
        "信息比例",
    ),
    "lift": Term(
        "The difference as a percentage of the baseline. From 10% to 12% is a lift of 20%, and a "
        "gap of 2 points."
    ),
    "look": Term("A moment at which you read the test and might stop it."),
    "MDE": Term(
        "The minimum detectable effect: the true effect that a test finds with its planned "
        "power, usually 80%."
    ),
    "median-unbiased estimate": Term(
        "An estimate that allows for the stopping rule, and is too high as often as too low."
    ),
    "MLRATE": Term(
        "Machine Learning Regression-Adjusted Treatment Effect: like CUPAC, with a slope for "
        "each arm on the centred prediction."
    ),
    "O'Brien–Fleming boundary": Term(
        "A stopping line that starts very strict and ends near the one-look line.",
        "O’Brien–Fleming 边界",
    ),
    "overstatement": Term(
        "How far the winning tests' average estimate exceeds the true effect. Luck helps a test "
        "to win, so winners flatter: the winner's curse."
    ),
    "p-value": Term(
        "How often a test with no real effect would show a gap at least this large. It is not "
        "the chance that there is no effect."
    ),
    "peeking": Term(
        "Reading a test again and again against the line meant for one look, and stopping once "
        "it crosses."
    ),
    "Pocock boundary": Term(
        "A stopping line that is equally strict at every look. Its spending version is nearly "
        "flat.",
        "Pocock 边界",
    ),
    "points": Term("The plain gap between two percentages. From 10% to 12% is 2 points."),
    "post-stratification": Term(
        "Comparing the arms within each category of user, then averaging by the categories' sizes."
    ),
    "posterior": Term(
        "What to believe about the effect once the prior has been updated with the data.", "后验"
    ),
    "power": Term("The chance that a test declares a win, given a real effect of a stated size."),
    "pre-period": Term(
        "The stretch of time before the test, from which covariates come.", "实验前时期"
    ),
    "pre-registration": Term("The plan of a test, written down before it starts."),
    "prior": Term(
        "What you believe about the effect before the test. A flat prior favours no value; a "
        "sceptical one expects little.",
        "先验",
    ),
    "randomised unit": Term(
        "Whatever the coin was tossed for: a user, a store, a class. The analysis needs one "
        "value for each."
    ),
    "ratio metric": Term(
        "One total over another, such as clicks per visit, where the coin was tossed for users "
        "and not for visits."
    ),
    "reshuffling test": Term(
        "A p-value found by dealing the users to the arms at random many times, which needs no "
        "bell curve."
    ),
    "sample ratio": Term(
        "How the users divided between the arms. A split far from the plan means that users were "
        "lost or misassigned."
    ),
    "seed": Term(
        "The number that fixes a simulation's luck. The same seed gives the same picture."
    ),
    "sequential testing": Term(
        "Testing with lines built for several looks, so that false alarms stay at α over all of "
        "them.",
        "序贯检验",
    ),
    "spread": Term(
        "The standard deviation (SD) of the estimates over reruns: how much one test's answer "
        "owes to luck."
    ),
    "standard error": Term(
        "The spread that an estimate would have over reruns, worked out from one test."
    ),
    "tau (τ)": Term("The size of effect that the always-valid line is tuned to find soonest."),
    "theta (θ)": Term(
        "How much of the metric CUPED subtracts for each unit of covariate above the average."
    ),
    "trigger": Term(
        "The moment a user meets the change. It is one-sided when only the treatment records it."
    ),
    "variance": Term(
        "The square of the standard deviation (SD): how widely the users' values spread."
    ),
    "variance cut": Term(
        "The share of the estimate's variance that an adjustment removes, also called variance "
        "reduction. For CUPED it is about rho squared.",
        "方差缩减",
    ),
    "Welch's test": Term(
        "The usual test of two means, which lets each arm have its own variance. It is our plain "
        "analysis."
    ),
    "z": Term(
        "An estimate divided by its standard error. With one look, beyond ±1.96 means p < 0.05."
    ),
}


def define(*names: str) -> str:
    return "\n\n".join(f"**{name}**: {TERMS[name].definition}" for name in names)
