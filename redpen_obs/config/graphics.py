"""Settings for what viewers see."""

from redpen_obs.config.section import Section


class GraphicsSettings(Section):
    """The look of the cards."""

    checking_bug: bool = False
    """Show a small "checking" mark, with no claim text, while a check runs."""
