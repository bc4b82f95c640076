"""De Jonge and Zhang, GDL as a Unifying Domain Description Language."""
