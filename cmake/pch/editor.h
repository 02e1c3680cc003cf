#include "core.h"

#include <QtWidgets>
