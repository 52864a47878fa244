"""The package's layout and data. Its metadata and the tools' settings are in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    package_dir={"": "lib"},
    packages=find_packages("lib"),
    package_data={"toposcope": ["**/*"]},
    exclude_package_data={"": ["*.pyc", "*.nbi", "*.nbc"]},
)
