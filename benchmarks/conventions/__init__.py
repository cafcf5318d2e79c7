"""Do demonstrations teach a model a project's conventions, and which selector finds the ones that do?"""
