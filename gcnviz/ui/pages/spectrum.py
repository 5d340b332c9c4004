def render(w):
    pass
