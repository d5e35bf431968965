"""The Streamlit app. A page takes rows from `data`, numbers from `stats`, and draws them."""
