"""What each teaching set holds and whom to credit. A new set is a record here and `<name>.csv`."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

_CC_BY = "CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)"


@dataclass(frozen=True, repr=False)
class Dataset:
    """A teaching set. `suggested` holds keyword arguments for `cw.fit` and `cw.explore`."""

    name: str
    title: str
    description: str
    columns: dict[str, str]
    suggested: dict[str, Any]
    credit: str
    licence: str
    simulated: bool = False
    ordinal: dict[str, tuple[int | str, ...]] = field(default_factory=dict)
    # Keyword arguments for `cw.fit_compositions` and `cw.explore_compositions`.
    suggested_compositions: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        columns = "\n".join(f"  {name}: {meaning}" for name, meaning in self.columns.items())
        facts = "\n".join(f"{heading}: {text}" for heading, text in self._facts())
        return f"{self.title}\n\n{self.description}\n\n{columns}\n\n{facts}"

    def _repr_html_(self) -> str:
        columns = "".join(
            f"<li><code>{escape(name)}</code>: {escape(meaning)}</li>"
            for name, meaning in self.columns.items()
        )
        facts = "<br>".join(f"<b>{heading}:</b> {escape(text)}" for heading, text in self._facts())
        heading = f"<h4>{escape(self.title)}</h4><p>{escape(self.description)}</p>"
        return f"{heading}<ul>{columns}</ul><p>{facts}</p>"

    def _facts(self) -> list[tuple[str, str]]:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.suggested.items())
        return [("Suggested", arguments), ("Credit", self.credit), ("Licence", self.licence)]


def _by_sector(name: str) -> list[str]:
    return [f"{name}_{sector}" for sector in ("farming", "industry", "services")]


CATALOGUE = (
    Dataset(
        name="concrete",
        title="Concrete strength",
        description=(
            "1,030 laboratory tests of concrete mixes and their compressive strength. Slag, fly "
            "ash and superplasticizer are absent from many mixes, so the suggested parts merge "
            "cement, slag and fly ash into the binder."
        ),
        columns={
            "cement": "kg/m³",
            "slag": "blast furnace slag, kg/m³; has zeros",
            "fly_ash": "kg/m³; has zeros",
            "binder": "cement + slag + fly_ash, kg/m³",
            "water": "kg/m³",
            "superplasticizer": "kg/m³; has zeros",
            "coarse_aggregate": "kg/m³",
            "fine_aggregate": "kg/m³",
            "age_days": "age at the test",
            "log_age": "natural logarithm of age_days",
            "strength": "compressive strength, MPa",
        },
        suggested={
            "parts": ["binder", "water", "coarse_aggregate", "fine_aggregate"],
            "response": "strength",
            "covariates": ["log_age"],
        },
        credit=(
            "Yeh (1998), Concrete Compressive Strength, UCI Machine Learning Repository, "
            "doi:10.24432/C5PK67. Columns renamed, values rounded to six decimals, binder and "
            "log_age added."
        ),
        licence=_CC_BY,
    ),
    Dataset(
        name="red_wine",
        title="Red wine quality",
        description=(
            "1,599 Portuguese red wines, with their acids, sugar and salts and the grade that "
            "tasters gave them. The grade is ordinal. Citric acid has zeros."
        ),
        columns={
            "fixed_acidity": "g/dm³",
            "volatile_acidity": "g/dm³",
            "citric_acid": "g/dm³; has zeros",
            "residual_sugar": "g/dm³",
            "chlorides": "g/dm³",
            "free_sulfur_dioxide": "mg/dm³",
            "total_sulfur_dioxide": "mg/dm³",
            "density": "g/cm³",
            "ph": "pH",
            "sulphates": "g/dm³",
            "alcohol": "% by volume",
            "quality": "the tasters' grade, 3 to 8",
        },
        suggested={
            "parts": [
                "fixed_acidity",
                "volatile_acidity",
                "residual_sugar",
                "chlorides",
                "sulphates",
            ],
            "response": "quality",
            "covariates": ["alcohol"],
        },
        credit=(
            "Cortez, Cerdeira, Almeida, Matos and Reis (2009), Wine Quality, UCI Machine Learning "
            "Repository, doi:10.24432/C56S3T. Columns renamed."
        ),
        licence=_CC_BY,
        ordinal={"quality": tuple(range(3, 9))},
    ),
    Dataset(
        name="abalone",
        title="Abalone age",
        description=(
            "4,177 Tasmanian abalone, with the weights of their meat, gut and shell and the count "
            "of shell rings, which gives their age. The source divided all measures by 200."
        ),
        columns={
            "sex": "female, infant or male",
            "length": "longest shell measurement, mm/200",
            "diameter": "mm/200",
            "height": "mm/200",
            "whole": "weight of the whole animal, g/200",
            "shucked": "weight of the meat, g/200",
            "viscera": "weight of the gut, g/200",
            "shell": "weight of the dried shell, g/200",
            "rings": "count; add 1.5 for the age in years",
        },
        suggested={
            "parts": ["shucked", "viscera", "shell"],
            "response": "rings",
            "family": "poisson",
            "covariates": ["sex"],
        },
        credit=(
            "Nash, Sellers, Talbot, Cawthorn and Ford (1994), Abalone, UCI Machine Learning "
            "Repository, doi:10.24432/C55C7W. Columns named, sex codes spelled out."
        ),
        licence=_CC_BY,
    ),
    Dataset(
        name="tourism",
        title="Tourist spending (simulated)",
        description=(
            "19,142 simulated tourists, with their trip budget and their satisfaction from 0 to "
            "10. Satisfaction is drawn from an ordered logit with coefficients 0.030, 0.163 and "
            "0.050 on the logarithms of the three parts."
        ),
        columns={
            "transport": "€",
            "accommodation_food": "€",
            "activities_shopping": "€",
            "satisfaction": "0 to 10",
        },
        suggested={
            "parts": ["transport", "accommodation_food", "activities_shopping"],
            "response": "satisfaction",
        },
        credit=(
            "Simulated after the estimates in Table 1 of Coenders, Martín-Fernández and "
            "Ferrer-Rosell (2017), Statistical Modelling 17, 494–512. No row is a real person."
        ),
        licence="MIT",
        simulated=True,
        ordinal={"satisfaction": tuple(range(11))},
    ),
    Dataset(
        name="defects",
        title="Factory defects (simulated)",
        description=(
            "600 simulated production runs, with their hours of maintenance and their count of "
            "defects among the units made. Counts are negative binomial (θ = 4), with "
            "coefficients −0.45, −0.25, 0.40 and 0 on the logarithms of the four parts and 0.30 "
            "for the night shift."
        ),
        columns={
            "servicing": "hours",
            "inspection": "hours",
            "repairs": "hours",
            "cleaning": "hours",
            "shift": "day, evening or night",
            "units": "units made: the exposure",
            "defects": "count",
        },
        suggested={
            "parts": ["servicing", "inspection", "repairs", "cleaning"],
            "response": "defects",
            "exposure": "units",
            "covariates": ["shift"],
        },
        credit="Simulated for this package.",
        licence="MIT",
        simulated=True,
    ),
    Dataset(
        name="diaries",
        title="Activity diaries (simulated)",
        description=(
            "565 simulated days of 90 people, each of whom has a level of their own in every "
            "response. People who usually exercise more are less tired, but a person is more tired "
            "after a day of more exercise. On the logarithms of the four parts, fatigue has the "
            "coefficients 12, 0, 0 and −12 between people, and −5, 2, 3 and 8 within them. The log "
            "odds of a headache have 2, 0, −1 and −0.5 in both, and log snacks 0.9, 0, 0 and −0.15."
        ),
        columns={
            "person": "identifier, the same on each of a person's 4 to 7 days",
            "day": "of the week, from 1 for Monday",
            "weekend": "yes or no",
            "age": "years",
            **dict.fromkeys(["sitting", "standing", "walking", "exercise"], "minutes"),
            "fatigue": "that evening, from 0 to 100",
            "headache": "yes or no",
            "snacks": "count",
        },
        suggested={
            "parts": ["sitting", "standing", "walking", "exercise"],
            "response": "fatigue",
            "covariates": ["weekend"],
            "random": "person",
            "within": True,
        },
        credit="Simulated for this package.",
        licence="MIT",
        simulated=True,
    ),
    Dataset(
        name="cohort",
        title="Activity and survival (simulated)",
        description=(
            "2,000 simulated adults, followed for up to 12 years. The log hazard of death has "
            "coefficients −0.15, −0.35 and −0.10 on the logarithms of the three parts, 0.08 for "
            "a year of age and 0.40 for men. A smoker's hazard is four times as high in the "
            "first four years only, so smoking fails the check of proportional hazards as a "
            "covariate."
        ),
        columns={
            "light": "light activity, minutes a day",
            "moderate": "moderate activity, minutes a day",
            "vigorous": "vigorous activity, minutes a day",
            "sex": "female or male",
            "smoker": "no or yes",
            "clinic": "one of 24, which has no effect",
            "age": "at entry, in years",
            "years": "from entry to death or censoring",
            "age_at_exit": "the time, if age is the entry",
            "died": "1, or 0 if censored",
        },
        suggested={
            "parts": ["light", "moderate", "vigorous"],
            "response": "died",
            "time": "years",
            "hazard_strata": "smoker",
            "covariates": ["age", "sex"],
        },
        credit="Simulated for this package. No row is a real person.",
        licence="MIT",
        simulated=True,
    ),
    Dataset(
        name="regions",
        title="Regional economies (simulated)",
        description=(
            "240 simulated regions with their output, jobs and investment in three sectors. For "
            "models with a composition on both sides, see `suggested_compositions`. A sector's "
            "log output is 0.65 times its log jobs plus 0.25 times its log investment, plus 0.15 "
            "for services on the coast, plus noise."
        ),
        columns={
            "region": "identifier",
            "coast": "coastal or inland",
            **dict.fromkeys(_by_sector("output"), "millions a year"),
            **dict.fromkeys(_by_sector("jobs"), "thousands"),
            **dict.fromkeys(_by_sector("investment"), "millions a year"),
            "output_per_job": "all sectors, thousands a year",
        },
        suggested={"parts": _by_sector("investment"), "response": "output_per_job"},
        suggested_compositions={
            "response": _by_sector("output"),
            "predictors": {"jobs": _by_sector("jobs"), "investment": _by_sector("investment")},
        },
        credit="Simulated for this package.",
        licence="MIT",
        simulated=True,
    ),
)
