"""Teaching: the lessons, the tutor that leads through one, the quiz and the glossary."""
