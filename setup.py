from pathlib import Path

from setuptools import find_namespace_packages, setup

PACKAGE = "orangecontrib.deeprules"
# Installed beside the widgets, though the checkout keeps them at its top.
ICONS = f"{PACKAGE}.widgets.icons"

setup(
    name="Orange3-DeepRules",
    version="2.0.0",
    description="Orange add-on that learns short formulas of nested ANDs and ORs.",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="GPL-3.0-or-later",
    keywords=["orange3 add-on", "rule learning", "interpretable models", "genetic algorithm"],
    classifiers=[
        "Environment :: Plugins",
        "Intended Audience :: Science/Research",
        "Programming Language :: Python :: 3",
        "Topic :: Scientific/Engineering :: Artificial Intelligence",
    ],
    packages=[
        *find_namespace_packages(include=[PACKAGE, f"{PACKAGE}.*"], exclude=["*.__pycache__"]),
        ICONS,
    ],
    package_dir={ICONS: "icons"},
    package_data={
        ICONS: ["*.svg"],
        f"{PACKAGE}.help": ["*.html", "*.css", "*.png"],
        f"{PACKAGE}.tutorials": ["*.ows"],
    },
    python_requires=">=3.10",
    install_requires=[
        "orange3>=3.38",
        "anyqt",
        "joblib",
        "lark>=1.1.9",
        "numba>=0.60",
        "numpy>=1.22.4",
        "pandas>=2.0.1",
        "scikit-learn>=1.6",
        "scipy",
        "sqlglot>=26",
        "threadpoolctl>=3.1",
    ],
    extras_require={
        "pyqt6": ["PyQt6", "PyQt6-WebEngine"],
        # Orange's canvas crashes at start on PyQt5 5.15.13.
        "pyqt5": ["PyQt5<=5.15.11", "PyQtWebEngine"],
        "test": ["pytest>=8.2", "hypothesis", "duckdb", "pg8000", "PyMySQL", "openpyxl"],
        "dev": ["build", "mypy", "ruff"],
    },
    entry_points={
        "orange.widgets": [f"Deep Rules = {PACKAGE}.widgets"],
        "orange.widgets.tutorials": [f"deeprules = {PACKAGE}.tutorials"],
        "orange.canvas.help": [f"html-index = {PACKAGE}.widgets:WIDGET_HELP_PATH"],
    },
)
