# Adds gpcore, the book's package, and what it needs. Your other packages stay as they are.
def _install_gpcore(needs: dict, source: list, archive: str = "") -> None:
    import importlib.metadata
    import importlib.util
    import os
    import re
    import subprocess
    import sys
    import tempfile

    def installed(name: str) -> str:
        try:
            return sys.version.split()[0] if name == "Python" else importlib.metadata.version(name)
        except importlib.metadata.PackageNotFoundError:
            return ""

    def lacking() -> list:
        def order(version: str) -> list:
            return [int(part) for part in re.findall(r"\d+", version)]

        return [name for name, least in needs.items() if order(installed(name)) < order(least)]

    def stop(cause: str) -> None:
        python, tools = ("python", "Scripts\\") if os.name == "nt" else ("python3", "bin/")
        tools = os.path.join("gp-book", tools)
        arguments = " ".join(f'"{argument}"' for argument in source)
        raise RuntimeError(
            f"{cause}\n\nYour packages are as they were. To give the book an environment of its "
            f"own, type this in a terminal, in {os.getcwd()}, with Python {needs['Python']} or "
            "later. Then open the notebook in the JupyterLab that starts.\n\n"
            f"    {python} -m venv gp-book\n"
            f"    {tools}python -m pip install jupyterlab {arguments}\n"
            f"    {tools}python -m jupyterlab\n"
        )

    def pip(*arguments: str) -> str:
        command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode:
            conflict = "".join(re.findall(r"The conflict is caused by:(?:\n .*)*", result.stdout))
            stop(f"pip could not add gpcore to this environment:\n{result.stderr}{conflict}")
        return result.stdout

    wanted, earlier = lacking(), installed("gpcore")
    if not wanted:
        return
    if archive and "gpcore" in wanted and not os.path.exists(wheel := source[0].split("[")[0]):
        raise FileNotFoundError(
            f"Put {os.path.basename(wheel)} in {os.getcwd()}, and run this cell again. "
            f"It is in {archive}, the first download on each chapter's web page."
        )
    if too_old := [name for name in wanted if name != "gpcore" and installed(name)]:
        found = (f"{name} {needs[name]} or later, not {installed(name)}" for name in too_old)
        stop(f"This notebook needs {'; '.join(found)}. Upgrading could break your other work.")
    if not importlib.util.find_spec("pip"):
        stop(f"This environment has no pip. To add it, run: {sys.executable} -m ensurepip")

    print(f"Installing {', '.join(wanted)}, which can take a minute.")
    # Held to every version that is here, pip chooses additions that suit them, or does nothing.
    pins = re.findall(r"^(?!gpcore=).+==.+", pip("list", "--format=freeze"), re.MULTILINE)
    additions = source if "gpcore" in wanted else [f"{name}>={needs[name]}" for name in wanted]
    with tempfile.TemporaryDirectory() as folder:
        constraints = os.path.join(folder, "constraints.txt")
        with open(constraints, "w", encoding="utf-8") as file:
            file.write("\n".join(pins))
        pip("install", "--prefer-binary", "--constraint", constraints, *additions)
    importlib.invalidate_caches()
    if earlier and earlier != installed("gpcore"):
        print(f"Updated gpcore from {earlier} to {installed('gpcore')}.")
    if lacking() or ("gpcore" in wanted and "gpcore" in sys.modules):
        raise RuntimeError("Installed. Restart the kernel, and run all the cells again.")
    print("Installed. If a live figure does not show, reload the browser's page.")
