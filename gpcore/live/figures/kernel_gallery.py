"""The kernel gallery."""

from gpcore.live.figure import LiveFigure
from gpcore.live.traits import Choice, Seed, Slider

KERNEL_NAMES = {
    "rbf": "RBF",
    "matern52": "Matérn 5/2",
    "matern32": "Matérn 3/2",
    "matern12": "Matérn 1/2",
    "rational_quadratic": "Rational quadratic",
    "periodic": "Periodic",
    "linear": "Linear",
}


class KernelGallery(LiveFigure):
    """The same random draws turned into sample paths by nine kernels."""

    script = "kernel_gallery.js"
    description = (
        "Three functions drawn from a Gaussian process for a choice of kernel, with the kernel's "
        "curve and covariance matrix. RBF paths are smooth, Matérn paths grow rougher from 5/2 to "
        "1/2, periodic paths repeat and linear ones are straight. A sum gives a cycle on a slow "
        "trend, and a product gives a cycle whose shape drifts."
    )

    kernel = Choice(
        "rbf",
        KERNEL_NAMES | {"sum": "RBF + periodic", "product": "RBF × periodic"},
        label="Kernel",
    )
    lengthscale = Slider(1.0, 0.4, 4.0, label="Lengthscale ℓ", log=True)
    period = Slider(2.0, 1.5, 5.0, label="Period p", step=0.05)
    seed = Seed(1)
