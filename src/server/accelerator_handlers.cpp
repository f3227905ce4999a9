#include "project/accelerator_listing.h"
#include "server/handlers.h"

namespace reckoner::server {

void listAccelerators(Site& site, Exchange& exchange) {
    respondLater(site, exchange, [&site](Exchange& /*asked*/) {
        return Response{.body = jsonText(project::acceleratorListing(*site.backoffice.project))};
    });
}

}  // namespace reckoner::server
