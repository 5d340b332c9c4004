"""The entry point for `streamlit run app.py`."""

import streamlit as st

from gcnviz.ui.server import streamlit_run_options

app = st.App(**streamlit_run_options())
