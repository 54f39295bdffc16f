import streamlit as st

from pgm_lab.course.glossary import glossary
from pgm_lab.shell.state import visitor

st.subheader("Glossary", anchor=False)
st.markdown(glossary().notation)
wanted = st.text_input("Find a term", width=320).strip().lower()
terms = [term for term in glossary().term if wanted in f"{term.name} {term.meaning}".lower()]
for term in terms:
    meaning, formula, lesson = st.container(border=True).columns([0.44, 0.46, 0.1], vertical_alignment="center")
    meaning.markdown(f"**{term.name}**  \n{term.meaning}")
    formula.latex(term.formula)
    lesson.page_link(visitor().pages[f"lesson-{term.lesson}"], label=f"Lesson {term.lesson}", icon=":material/school:")
if not terms:
    st.info("No term matches. Try a shorter word.")
