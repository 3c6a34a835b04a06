# shellcheck shell=bash
# A machine in a warm pool is prepared and then stopped. It joins the cluster only once its group puts it in service.

leave_warm_pool() { await 'this machine to be put in service' cloud_enter_service; }
