# Two single lectures, picked from the chapters' slides by title. See docs/publishing.md.

route_optimisation:
  title: Iterative optimisation and logistic regression
  subtitle: The main line of chapters 1 to 8
  slides:
    - 01_fitting_is_optimising:
        - What does a computer do when it learns?
        - Fitting, in one line
        - {slide: "Second recipe: make the data probable", as: Maximum likelihood}
        - The log trick
        - The first-order condition
        - The iterative template
    - 02_gradient_descent:
        - {slide: The update, as: Gradient descent}
        - Down the contours
        - Crawl, land, bounce, escape
        - {slide: The chord test, as: "Convexity: the chord test"}
        - The guarantee
    - 03_stochastic_gradient_descent:
        - {slide: The gradient of a batch, as: Stochastic gradient descent}
        - A fast start, and then a stall
    - 04_newton_raphson:
        - {slide: Replace the curve by its tangent, as: "Newton-Raphson: follow the tangent"}
        - Up to the curve, down the tangent
        - Many parameters
        - Convergence is local
    - 05_constraints_and_kinks:
        - {slide: Summary, as: "Constraints and kinks, in brief"}
    - 06_the_logistic_model:
        - Does body mass index predict diabetes?
        - A line does not stay between 0 and 1
        - The logistic model
        - The start of an S, and the whole of one
    - 07_likelihood_and_cross_entropy:
        - The likelihood
        - Take logs, and change the sign
        - The gradient
        - There is no closed form
    - 08_irls:
        - The Hessian
        - Newton's step, rearranged
        - It is a least-squares fit
        - The labels, on the scale of scores
        - Fit a line, move the targets, fit again
        - Some targets are noisier than others
        - IRLS against gradient descent
        - {slide: So far, as: "IRLS, in brief"}

route_softmax:
  title: Logistic regression, from MLE to softmax
  subtitle: From chapters 6, 7, 9, 2 and 10
  slides:
    - 06_the_logistic_model:
        - The logistic model
        - The logistic function
    - 07_likelihood_and_cross_entropy:
        - The likelihood
        - Take logs, and change the sign
        - The gradient
        - There is no closed form
    - 09_separation_and_regularisation:
        - At the best fit, the totals match
        - {slide: Steeper is always better, as: "With separable data, steeper is always better"}
        - "From MLE to MAP: a prior is a penalty"
    - 02_gradient_descent:
        - {slide: The update, as: Gradient descent}
    - 09_separation_and_regularisation:
        - L2 puts a floor under the curvature
    - 10_softmax:
        - One column of weights for each class
        - The softmax function
        - Log-sum-exp
        - Cross-entropy for K classes
        - Straight edges, soft transitions
