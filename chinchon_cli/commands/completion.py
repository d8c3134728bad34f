import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete chinchon's commands, flags and bots.

    \b
    Examples:
      chinchon completion bash >> ~/.bashrc
      chinchon completion zsh >> ~/.zshrc
      chinchon completion fish > ~/.config/fish/completions/chinchon.fish
    """
    completion = get_completion_class(shell)
    assert completion
    root = context.find_root().command
    click.echo(completion(root, {}, "chinchon", "_CHINCHON_COMPLETE").source())
