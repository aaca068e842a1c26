# In this folder: conda env create -f environment.yml && conda activate bayeslab
name: bayeslab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - charset-normalizer>=3.4
  - filelock>=3.16
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2>=3.1.5
  - jupyterlab>=4.2
  - matplotlib>=3.10.7
  - mlxtend>=0.23.4
  - nbgrader>=0.9.5,<0.10
  - numpy>=2.0
  - pandas>=2.2.2
  - platformdirs>=4.2
  - psutil>=6.1
  - rich>=13.9
  - scikit-learn>=1.6
  - scipy>=1.14
  - seaborn>=0.13.2
  - typer>=0.16
  - pip
  - pip:
      - -e .
