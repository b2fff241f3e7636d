"""The works that a report's methods cite, and the sentences that both kinds of report share."""

from collections.abc import Iterable

from ..data.accounting import Accounting
from ..data.composition import Composition
from ..text import counted, listing

# A work is listed in a report if the methods mention its key.
WORKS = {
    "Aitchison 1986": "Aitchison J (1986). The Statistical Analysis of Compositional Data. "
    "London: Chapman and Hall.",
    "Bates et al. 2015": "Bates D, Mächler M, Bolker B and Walker S (2015). Fitting linear "
    "mixed-effects models using lme4. Journal of Statistical Software, 67(1), 1–48.",
    "Bell and McCaffrey 2002": "Bell RM and McCaffrey DF (2002). Bias reduction in standard errors "
    "for linear regression with multi-stage samples. Survey Methodology, 28, 169–181.",
    "Berk et al. 2013": "Berk R, Brown L, Buja A, Zhang K and Zhao L (2013). Valid post-selection "
    "inference. Annals of Statistics, 41, 802–837.",
    "Chen et al. 2017": "Chen J, Zhang X and Li S (2017). Multiple linear regression with "
    "compositional response and covariates. Journal of Applied Statistics, 44, 2270–2285.",
    "Coenders et al. 2017": "Coenders G, Martín-Fernández JA and Ferrer-Rosell B (2017). When "
    "relative and absolute information matter: compositional predictor with a total in "
    "generalized linear models. Statistical Modelling, 17, 494–512.",
    "Cox 1972": "Cox DR (1972). Regression models and life-tables. Journal of the Royal "
    "Statistical Society B, 34, 187–220.",
    "Efron 1977": "Efron B (1977). The efficiency of Cox's likelihood function for censored data. "
    "Journal of the American Statistical Association, 72, 557–565.",
    "Croux et al. 2003": "Croux C, Dhaene G and Hoorelbeke D (2003). Robust standard errors for "
    "robust estimators. Discussion Paper Series 03.16, Center for Economic Studies, KU Leuven.",
    "Egozcue and Pawlowsky-Glahn 2005": "Egozcue JJ and Pawlowsky-Glahn V (2005). Groups of parts "
    "and their balances in compositional data analysis. Mathematical Geology, 37, 795–828.",
    "Grambsch and Therneau 1994": "Grambsch PM and Therneau TM (1994). Proportional hazards tests "
    "and diagnostics based on weighted residuals. Biometrika, 81, 515–526.",
    "Kenward and Roger 1997": "Kenward MG and Roger JH (1997). Small sample inference for fixed "
    "effects from restricted maximum likelihood. Biometrics, 53, 983–997.",
    "Kuznetsova et al. 2017": "Kuznetsova A, Brockhoff PB and Christensen RHB (2017). lmerTest "
    "package: tests in linear mixed effects models. Journal of Statistical Software, 82(13), 1–26.",
    "Lin and Wei 1989": "Lin DY and Wei LJ (1989). The robust inference for the Cox proportional "
    "hazards model. Journal of the American Statistical Association, 84, 1074–1078.",
    "Firth 1993": "Firth D (1993). Bias reduction of maximum likelihood estimates. Biometrika, 80, "
    "27–38.",
    "Heinze and Schemper 2002": "Heinze G and Schemper M (2002). A solution to the problem of "
    "separation in logistic regression. Statistics in Medicine, 21, 2409–2419.",
    "Lumley 2004": "Lumley T (2004). Analysis of complex survey samples. Journal of Statistical "
    "Software, 9(1), 1–19.",
    "Martín-Fernández et al. 2003": "Martín-Fernández JA, Barceló-Vidal C and Pawlowsky-Glahn V "
    "(2003). Dealing with zeros and missing values in compositional data sets using nonparametric "
    "imputation. Mathematical Geology, 35, 253–278.",
    "Martín-Fernández et al. 2015": "Martín-Fernández JA, Hron K, Templ M, Filzmoser P and "
    "Palarea-Albaladejo J (2015). Bayesian-multiplicative treatment of count zeros in "
    "compositional data sets. Statistical Modelling, 15, 134–158.",
    "Mundlak 1978": "Mundlak Y (1978). On the pooling of time series and cross section data. "
    "Econometrica, 46, 69–85.",
    "Palarea-Albaladejo and Martín-Fernández 2008": "Palarea-Albaladejo J and Martín-Fernández JA "
    "(2008). A modified EM alr-algorithm for replacing rounded zeros in compositional data sets. "
    "Computers & Geosciences, 34, 902–917.",
    "Papke and Wooldridge 1996": "Papke LE and Wooldridge JM (1996). Econometric methods for "
    "fractional response variables with an application to 401(k) plan participation rates. Journal "
    "of Applied Econometrics, 11, 619–632.",
    "Pustejovsky and Tipton 2018": "Pustejovsky JE and Tipton E (2018). Small-sample methods for "
    "cluster-robust variance estimation and hypothesis testing in fixed effects models. Journal of "
    "Business & Economic Statistics, 36, 672–683.",
    "Rao and Scott 1984": "Rao JNK and Scott AJ (1984). On chi-squared tests for multiway "
    "contingency tables with cell proportions estimated from survey data. Annals of Statistics, "
    "12, 46–60.",
    "Scheffé 1953": "Scheffé H (1953). A method for judging all contrasts in the analysis of "
    "variance. Biometrika, 40, 87–110.",
    "Wang et al. 2013": "Wang H, Shangguan L, Wu J and Guan R (2013). Multiple linear regression "
    "modeling for compositional data. Neurocomputing, 122, 490–500.",
    "Yohai 1987": "Yohai VJ (1987). High breakdown-point and high efficiency robust estimates for "
    "regression. Annals of Statistics, 15, 642–656.",
    "Zeileis 2006": "Zeileis A (2006). Object-oriented computation of sandwich estimators. "
    "Journal of Statistical Software, 16(9), 1–16.",
    "Zeileis et al. 2020": "Zeileis A, Köll S and Graham N (2020). Various versatile variances: an "
    "object-oriented implementation of clustered covariances in R. Journal of Statistical "
    "Software, 95(1), 1–36.",
}

NO_SECOND_OPINION = "the second opinion (p_robust), or the verdicts that rest on it"
SECOND_OPINION = (
    "An effect is called clear only if it is also significant under a leverage-corrected sandwich "
    "variance with Satterthwaite's degrees of freedom (Bell and McCaffrey 2002; for joint tests, "
    "after Rao and Scott 1984), and under other treatments of any zeros."
)
_EM = "(Palarea-Albaladejo and Martín-Fernández 2008)"
_REPLACEMENTS = {
    "multiplicative": "65% of the detection limit (Martín-Fernández et al. 2003)",
    "lrem": f"log-ratio EM as in the R package zCompositions {_EM}",
    "censored": "expected values below the detection limit under a normal law for the logs, "
    f"fitted by a variant of log-ratio EM {_EM}",
    "gbm": "geometric Bayesian-multiplicative estimates (Martín-Fernández et al. 2015)",
    "czm": "count-zero multiplicative replacement (Martín-Fernández et al. 2015)",
}


def cited(text: str) -> list[str]:
    """The references of a text."""
    return [reference for key, reference in WORKS.items() if key in text]


def data_sentences(accounting: Accounting, compositions: Iterable[Composition]) -> list[str]:
    """What was done to the rows and parts before any model saw them."""
    sentences = [f"All {counted(accounting.total, 'row')} were analysed."]
    if accounting.omissions:
        sentences = [
            f"Of {counted(accounting.total, 'row')}, {accounting.used:,} were analysed (left out: "
            f"{accounting.reasons})."
        ]
    for spec in (composition.recipe.spec for composition in compositions):
        sentences += [
            f"The part '{part}' is the sum of {listing(spec.merge[part], most=20)}."
            for part in spec.parts
            if part in spec.merge
        ]
        if codes := [name for name, values in spec.missing_codes.items() if values]:
            sentences.append(f"Codes in {listing(codes)} were taken as missing.")
        if spec.size:
            sentences.append(f"Shares were turned into amounts by '{spec.size}'.")
    if zeros := sum(accounting.imputed.values()):
        sentences.append(
            f"Zeros ({counted(zeros, 'cell')}) were replaced by "
            f"{_REPLACEMENTS[str(accounting.imputation)]}, and then treated as observed."
        )
    return list(dict.fromkeys(sentences))
