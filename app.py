"""The entry point for `streamlit run app.py`."""

import streamlit as st

from gcnviz.ui.server import app_options, default_launch

app = st.App(**app_options(default_launch()))
